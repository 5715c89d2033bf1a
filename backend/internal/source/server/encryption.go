package server

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
)

// Encryption is how much a connection insists on TLS. The names are libpq's.
type Encryption string

// The levels of encryption, from the weakest to the strictest.
const (
	Never     Encryption = "disable"
	IfOffered Encryption = "prefer"
	Always    Encryption = "require"
	// Signed checks who signed the server's certificate, and Verified also that it names the host.
	Signed   Encryption = "verify-ca"
	Verified Encryption = "verify-full"
)

var encryptions = []Encryption{Never, IfOffered, Always, Signed, Verified}

func encryptionNamed(name string, hasAuthority bool) (Encryption, error) {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "-") {
	case "":
		if hasAuthority {
			return Verified, nil
		}
		return IfOffered, nil
	case "disable", "disabled", "false", "0", "http":
		return Never, nil
	case "prefer", "preferred", "allow":
		return IfOffered, nil
	case "require", "required", "skip-verify":
		return Always, nil
	case "verify-ca":
		return Signed, nil
	case "verify-full", "verify-identity", "true", "1", "https":
		return Verified, nil
	}
	return "", problem.New(problem.BadSetting,
		"The address has an unknown sslmode. Choose disable, prefer, require, verify-ca or verify-full.")
}

// Checks reports whether the server must prove who it is. As with libpq, Always
// asks for that proof too when the address names an Authority.
func (a Address) Checks() bool {
	return a.Encryption == Signed || a.Encryption == Verified || a.Encryption == Always && a.Authority != ""
}

// Identifies reports whether the connection is encrypted, and can reach only the server that was meant. A
// certificate for any name will do only if it comes from an authority that the user chose.
func (a Address) Identifies() bool {
	return !a.IsSocket() && (a.Encryption == Verified || a.Checks() && a.hasOwnAuthority())
}

func (a Address) hasOwnAuthority() bool { return a.Authority != "" && a.Authority != "system" }

// TLS returns the connection's TLS configuration, or nil for a connection that is never encrypted.
func (a Address) TLS() (*tls.Config, error) {
	if a.Encryption == Never || a.IsSocket() {
		return nil, nil
	}
	config := &tls.Config{
		ServerName: a.Host, InsecureSkipVerify: a.Encryption != Verified, MinVersion: tls.VersionTLS12,
	}
	if a.hasOwnAuthority() {
		certificates, _ := os.ReadFile(a.Authority)
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, problem.New(problem.BadSetting,
				"No certificate could be read from %s. "+
					"Choose the server's certificate file, which usually ends in .pem or .crt.", a.Authority)
		}
	}
	if a.Certificate != "" {
		own, err := tls.LoadX509KeyPair(a.Certificate, a.Key)
		if err != nil {
			return nil, problem.New(problem.BadSetting,
				"Your certificate could not be used (%v). Check sslcert and sslkey.", err)
		}
		config.Certificates = []tls.Certificate{own}
	}
	if a.Checks() && a.Encryption != Verified {
		config.VerifyConnection = func(state tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
			for _, certificate := range state.PeerCertificates[1:] {
				options.Intermediates.AddCert(certificate)
			}
			_, err := state.PeerCertificates[0].Verify(options)
			return err
		}
	}
	return config, nil
}
