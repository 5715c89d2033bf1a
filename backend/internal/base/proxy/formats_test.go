package proxy

import (
	"net/url"
	"testing"
)

const scutilOutput = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 169.254/16
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 0
  HTTPPort : 3128
  HTTPProxy : plain.test
  HTTPSEnable : 1
  HTTPSPort : 3129
  HTTPSProxy : secure.test
  __SCOPED__ : <dictionary> {
    en1 : <dictionary> {
      ExceptionsList : <array> {
        0 : model.test
      }
      HTTPSProxy : other.test
    }
  }
}`

const kdeFile = `ProxyUrlDisplayFlags=8

[Proxy Settings]
NoProxyFor=.corp.test,gpu.test:8000
httpProxy=
httpsProxy=http://secure.test 3129
socksProxy=socks://socks.test 1080
`

func TestEachSystemsSettingsChooseTheProxy(t *testing.T) {
	const secure, socks, direct = "http://secure.test:3129", "socks5://socks.test:1080", ""
	for name, c := range map[string]struct {
		settings settings
		want     map[string]string
	}{
		"macOS": {fromScutil(scutilOutput), map[string]string{
			"https://model.test": secure, "http://model.test": direct, "https://gpu.local": direct,
			"https://169.254.3.4": direct, "https://169.255.3.4": secure, "https://gpu": direct,
		}},
		"Windows, one for all": {
			fromWindows(map[string]string{"": "secure.test:3129"}, "10.*,*.Corp.test,<local>"),
			map[string]string{
				"https://model.test": secure, "http://model.test": secure, "http://10.1.2.3:11434": direct,
				"http://110.1.2.3": secure, "https://ai.corp.test": direct, "http://gpu:8000": direct,
			},
		},
		"Windows, by scheme": {
			fromWindows(map[string]string{"https": "secure.test:3129", "socks": "socks.test:1080"}, ""),
			map[string]string{"https://model.test": secure, "http://gpu": socks},
		},
		"KDE": {fromKDE(kdeFile + "ProxyType=1"), map[string]string{
			"https://model.test": secure, "http://model.test": socks, "https://ai.corp.test": direct,
			"https://notcorp.test": secure, "https://gpu.test:8000": direct, "https://gpu.test": secure,
		}},
		"KDE, reversed": {
			fromKDE(kdeFile + "ProxyType=1\nReversedException=true"),
			map[string]string{"https://model.test": direct, "https://ai.corp.test": secure},
		},
		"KDE, turned off": {fromKDE(kdeFile + "ProxyType=0"), map[string]string{"https://model.test": direct}},
	} {
		for address, want := range c.want {
			site, _ := url.Parse(address)
			var got string
			if via := c.settings.proxyFor(t.Context(), site); via != nil {
				got = via.String()
			}
			if got != want {
				t.Errorf("%s sends %s through %q, want %q", name, address, got, want)
			}
		}
	}
}
