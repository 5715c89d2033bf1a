//go:build unix

package servers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"
)

// writeCertificates makes an authority for this server alone, and has it sign a certificate for localhost.
func (s *Server) writeCertificates() {
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test authority"}, IsCA: true, BasicConstraintsValid: true,
	}
	own := &x509.Certificate{Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"}}
	authorityKey, ownKey := s.newKey(), s.newKey()
	sign := func(name string, template *x509.Certificate, key *ecdsa.PrivateKey) string {
		template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
		signed, err := x509.CreateCertificate(rand.Reader, template, authority, key.Public(), authorityKey)
		check(s.t, err)
		return s.writePEM(name, "CERTIFICATE", signed)
	}
	s.Authority, s.certificate = sign("authority.pem", authority, authorityKey), sign("certificate.pem", own, ownKey)
	secret, err := x509.MarshalPKCS8PrivateKey(ownKey)
	check(s.t, err)
	s.key = s.writePEM("key.pem", "PRIVATE KEY", secret)
}

func (s *Server) newKey() *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(s.t, err)
	return key
}

func (s *Server) writePEM(name, kind string, content []byte) string {
	return s.write(name, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
}
