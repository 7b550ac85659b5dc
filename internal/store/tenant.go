package store

import (
	"encoding/base32"
	"encoding/binary"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Environment is one of an account's two halves, which share nothing.
type Environment string

const (
	Test Environment = "test"
	Live Environment = "live"
)

// Tenant is one environment of one account.
type Tenant string

func TenantOf(account string, environment Environment) Tenant {
	return Tenant(string(environment) + "/" + account)
}

func (t Tenant) Environment() Environment {
	environment, _, _ := strings.Cut(string(t), "/")
	return Environment(environment)
}

func (t Tenant) Account() string {
	_, account, _ := strings.Cut(string(t), "/")
	return account
}

// Scope is what a caller can see: a tenant, or one company of it.
type Scope struct {
	Tenant    Tenant
	CompanyID string
}

// Sees reports whether the scope covers a company of its tenant. Only a whole
// tenant's scope covers the empty id, which stands for no company in particular.
func (s Scope) Sees(companyID string) bool { return s.CompanyID == "" || s.CompanyID == companyID }

// where starts a query's conditions with those that keep it within the scope.
func (s Scope) where(companyColumn string) *where {
	w := &where{}
	w.add("tenant = " + w.bind(s.Tenant))
	compare(w, companyColumn+" =", s.CompanyID)
	return w
}

// This alphabet sorts as the bytes do, and has no letters that look like digits.
var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// IsID reports whether text could have come from NewID.
func IsID(text string) bool {
	_, encoded, _ := strings.Cut(text, "_")
	id, err := idEncoding.DecodeString(encoded)
	return err == nil && len(id) == len(uuid.UUID{})
}

// IDAt sorts after the ids made before an instant, and before the others.
func IDAt(prefix string, at time.Time) string {
	millis := min(max(at.UnixMilli(), 0), 1<<48-1) // a UUIDv7 starts with 48 bits of them
	return prefix + "_" + idEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(millis)<<16))
}

// NewID returns a UUIDv7 behind a prefix such as "doc". Later ids sort after earlier ones.
func NewID(prefix string) string {
	id := uuid.Must(uuid.NewV7())
	return prefix + "_" + idEncoding.EncodeToString(id[:])
}
