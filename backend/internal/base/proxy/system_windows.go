package proxy

import (
	"context"
	"sync"

	"github.com/mattn/go-ieproxy"
)

// reading is held because ieproxy keeps what it read in a variable that it does not guard.
var reading sync.Mutex

func readSettings(context.Context) settings {
	reading.Lock()
	defer reading.Unlock()
	system := ieproxy.ReloadConf()
	var s settings
	if system.Static.Active {
		s = fromWindows(system.Static.Protocols, system.Static.NoProxy)
	}
	s.automatic, s.script = system.Automatic.Active, system.Automatic.PreConfiguredURL
	return s
}
