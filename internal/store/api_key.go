package store

import "time"

// Dialect picks which of two idempotency contracts an API key speaks.
type Dialect string

const (
	Standard  Dialect = "standard"
	Alternate Dialect = "alternate"
)

// APIKey is what is kept of a key: its hash, never the key.
type APIKey struct {
	ID string
	Scope
	Hash []byte
	// Hint is the key's last characters, for a person to tell keys apart.
	Hint      string
	Dialect   Dialect
	ReadOnly  bool
	CreatedAt time.Time
	RevokedAt time.Time
}

const selectAPIKeys = `SELECT id, tenant, company_id, hash, hint, dialect, read_only, created_at, revoked_at FROM api_keys`

func scanAPIKey(r row) (*APIKey, error) {
	k := &APIKey{}
	return k, r.Scan(&k.ID, &k.Tenant, optional{&k.CompanyID}, &k.Hash, &k.Hint, &k.Dialect, &k.ReadOnly,
		millis{&k.CreatedAt}, millis{&k.RevokedAt})
}

// APIKeyByHash returns a key, revoked or not, or nil.
func (q Queries) APIKeyByHash(hash []byte) (*APIKey, error) {
	return one(q, scanAPIKey, selectAPIKeys+` WHERE hash = $1`, hash)
}

// APIKey returns a key of any tenant, revoked or not, or nil.
func (q Queries) APIKey(id string) (*APIKey, error) {
	return one(q, scanAPIKey, selectAPIKeys+` WHERE id = $1`, id)
}

// APIKeys lists a tenant's keys.
func (q Queries) APIKeys(tenant Tenant, page Page) ([]*APIKey, error) {
	w := Scope{Tenant: tenant}.where("company_id")
	return all(q, scanAPIKey, selectAPIKeys+w.page("id", page), w.args...)
}

// EveryAPIKey lists the keys of all tenants, oldest first, for the operator.
func (q Queries) EveryAPIKey() ([]*APIKey, error) {
	return all(q, scanAPIKey, selectAPIKeys+` ORDER BY id`)
}

// HasAPIKeys reports whether any key was ever created.
func (q Queries) HasAPIKeys() (bool, error) {
	return one(q, scanValue[bool], `SELECT EXISTS (SELECT 1 FROM api_keys)`)
}

func (tx *Tx) AddAPIKey(k *APIKey) error {
	return tx.send(`INSERT INTO api_keys (id, tenant, company_id, hash, hint, dialect, read_only, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		k.ID, k.Tenant, optional{&k.CompanyID}, k.Hash, k.Hint, k.Dialect, k.ReadOnly, millis{&k.CreatedAt})
}

// RevokeAPIKey revokes a key, unless it already is.
func (tx *Tx) RevokeAPIKey(k *APIKey, now time.Time) error {
	if !k.RevokedAt.IsZero() {
		return nil
	}
	k.RevokedAt = now
	return tx.send(`UPDATE api_keys SET revoked_at = $1 WHERE id = $2`, millis{&now}, k.ID)
}
