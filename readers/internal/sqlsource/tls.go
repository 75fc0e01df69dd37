package sqlsource

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"time"
)

// ConnectTimeout is how long to wait for a server, unless the URL says otherwise.
const ConnectTimeout = 20 * time.Second

// TLS is how to secure a connection. The zero value checks the server's
// certificate and name against the system's authorities.
type TLS struct {
	// CAFile, CertFile and KeyFile are PEM files. CertFile may hold the key too.
	CAFile, CertFile, KeyFile string
	// ServerName is the name to expect, if that is not the host's.
	ServerName string
	Verify     Verify
}

// Verify is how much of a server's certificate is checked.
type Verify uint8

// The degrees of checking, from the most to the least.
const (
	VerifyFull Verify = iota
	VerifyAuthority
	VerifyNothing
)

// Config reads the files and returns the configuration.
func (t TLS) Config() (*tls.Config, error) {
	config := &tls.Config{ServerName: t.ServerName, InsecureSkipVerify: t.Verify != VerifyFull}
	if t.CAFile != "" {
		authorities, err := os.ReadFile(t.CAFile)
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no PEM certificate", t.CAFile)
		}
	}
	if t.CertFile != "" || t.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(t.CertFile, cmp.Or(t.KeyFile, t.CertFile))
		if err != nil {
			return nil, fmt.Errorf("client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if t.Verify == VerifyAuthority {
		config.VerifyConnection = func(state tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
			for _, intermediate := range state.PeerCertificates[1:] {
				options.Intermediates.AddCert(intermediate)
			}
			_, err := state.PeerCertificates[0].Verify(options)
			return err
		}
	}
	return config, nil
}
