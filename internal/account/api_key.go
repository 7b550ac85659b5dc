package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// keyMemory is how long a key is trusted without asking the database, and so
// how long a revoked one can still work.
const keyMemory = 500 * time.Millisecond

type recentKey struct {
	key    *store.APIKey
	readAt time.Time
}

// HashKey is how a key is stored. A key has 130 random bits, so it needs no salt or slow hash.
func HashKey(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// Authenticate returns the unrevoked key that a token is, or Unauthorized.
func (s *Service) Authenticate(ctx context.Context, token string) (*store.APIKey, error) {
	hash := HashKey(token)
	if known, ok := s.recentKeys.Load(string(hash)); ok && time.Since(known.(recentKey).readAt) < keyMemory {
		return known.(recentKey).key, nil
	}
	readAt := time.Now() // not the passed-in clock: this bounds real staleness
	key, err := s.DB.Read(ctx).APIKeyByHash(hash)
	if err != nil {
		return nil, err
	}
	if key == nil || !key.RevokedAt.IsZero() {
		s.recentKeys.Delete(string(hash))
		return nil, fault.New(fault.Unauthorized, "This API key is unknown or revoked. Create one with: unavez keys create --env test")
	}
	s.recentKeys.Store(string(hash), recentKey{key, readAt})
	return key, nil
}

// NewKey asks for an API key.
type NewKey struct {
	Dialect   store.Dialect `json:"dialect,omitzero" enum:"standard,alternate"`
	CompanyID string        `json:"company_id,omitzero" input:"filled" doc:"Limits the key to one company."`
	ReadOnly  bool          `json:"read_only,omitzero"`
}

// CreateKey makes a key in the caller's account and environment.
func (s *Service) CreateKey(claim *idempotency.Claim, in input.Body[NewKey]) (jsontext.Value, error) {
	return idempotency.Commit(claim, func(tx *store.Tx) (view.APIKey, string, error) {
		created, err := s.AddKey(tx, claim.Caller.Tenant, in)
		return created, "", err
	})
}

// AddKey makes a key in any tenant. The answer is the only place that holds the key itself.
func (s *Service) AddKey(tx *store.Tx, tenant store.Tenant, in input.Body[NewKey]) (view.APIKey, error) {
	var problems fault.Problems
	dialect := choose(&problems, "/dialect", in.Value.Dialect, store.Standard, store.Alternate)
	if err := in.Err(problems); err != nil {
		return view.APIKey{}, err
	}
	if in.Value.CompanyID != "" {
		if _, err := tx.Company(store.Scope{Tenant: tenant}, in.Value.CompanyID); err != nil {
			return view.APIKey{}, err
		}
	}
	token := "uv_" + string(tenant.Environment()) + "_" + rand.Text()
	key := &store.APIKey{
		ID: store.NewID("key"), Scope: store.Scope{Tenant: tenant, CompanyID: in.Value.CompanyID},
		Hash: HashKey(token), Hint: token[len(token)-4:], Dialect: dialect, ReadOnly: in.Value.ReadOnly, CreatedAt: s.Now(),
	}
	created := view.APIKeyOf(key)
	created.Key = token
	return created, tx.AddAPIKey(key)
}

// RevokeKey revokes a key of the caller's account and environment.
func (s *Service) RevokeKey(claim *idempotency.Claim, id string) (jsontext.Value, error) {
	var hash []byte
	defer func() { s.recentKeys.Delete(string(hash)) }()
	return idempotency.Commit(claim, func(tx *store.Tx) (view.APIKey, string, error) {
		key, err := tx.APIKey(id)
		if err != nil {
			return view.APIKey{}, "", err
		}
		if key == nil || key.Tenant != claim.Caller.Tenant {
			return view.APIKey{}, "", fault.Missing("API key")
		}
		hash = key.Hash
		err = tx.RevokeAPIKey(key, s.Now())
		return view.APIKeyOf(key), "", err
	})
}
