package web

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"sqlqueryagent/backend/internal/app/workspace"
)

// usualPatience is how long questions go on without a page. It is ample for a reload, and keeps a tab that was
// closed from running up a bill.
const usualPatience = time.Minute

// desk is a tab's workspace. It outlasts a socket if the tab is reloaded while a question is being answered.
type desk struct {
	*workspace.Workspace
	// send writes to the latest socket.
	send  atomic.Pointer[func(message)]
	calls sync.WaitGroup
}

func (s *Server) newDesk() *desk {
	d := &desk{}
	d.Workspace = workspace.New(s.Config, s.Service, workspace.Screen{
		Send:            func(event workspace.RunEvent) { (*d.send.Load())(message{Event: &event}) },
		ChooseFile:      s.newDownload,
		NamedInTerminal: s.LaunchFile,
	})
	return d
}

func (d *desk) close() {
	// Closing the databases ends the runs that calls are waiting for. A call that is still under way may open
	// another database, so the workspace is closed again after the last call.
	_ = d.CloseDatabases()
	d.calls.Wait()
	_ = d.Close()
}

// visit is one socket's turn at a desk.
type visit struct {
	*desk
	// tab is the name that the page made up for its tab. A page that gives none cannot come back.
	tab    string
	hangUp context.CancelFunc
	// next passes the desk to the tab's next socket. It is closed if there is no desk to pass on.
	next chan *desk
}

// arrive takes over the desk of the tab's last socket, or else makes a new one. It hangs up on that socket, whose
// closing may not have been noticed yet.
func (s *Server) arrive(tab string, hangUp context.CancelFunc) *visit {
	v := &visit{tab: tab, hangUp: hangUp, next: make(chan *desk)}
	if tab != "" {
		if known, is := s.visits.Swap(tab, v); is {
			last, _ := known.(*visit)
			last.hangUp()
			v.desk = <-last.next
		}
	}
	if v.desk == nil {
		v.desk = s.newDesk()
	}
	return v
}

// depart keeps a desk with questions under way for the tab's next socket, until that is too long in coming or
// serving ends. Otherwise it closes the desk.
func (s *Server) depart(serving context.Context, v *visit) {
	defer s.visits.CompareAndDelete(v.tab, v)
	if v.tab != "" {
		if goesOn, _ := v.Leave(); goesOn {
			select {
			case v.next <- v.desk:
				return
			case <-time.After(cmp.Or(s.Patience, usualPatience)):
			case <-serving.Done():
			}
		}
	}
	close(v.next)
	v.close()
}
