package store

import (
	"encoding/binary"
	"time"
)

// KeyHash stands for an Idempotency-Key within its tenant.
type KeyHash [32]byte

// Response is the first answer to an Idempotency-Key.
type Response struct {
	Key         KeyHash
	Fingerprint []byte
	CompanyID   string
	Status      int
	ExpiresAt   time.Time
	SealedBody  []byte
}

// Responses returns what is stored under the keys, expired or not.
func (q Queries) Responses(keys ...KeyHash) (map[KeyHash]*Response, error) {
	hashes := make([][]byte, len(keys))
	for i := range keys {
		hashes[i] = keys[i][:]
	}
	w := &where{}
	among(w, "key_hash", hashes)
	found := map[KeyHash]*Response{}
	return found, q.reader.query(`SELECT key_hash, fingerprint, company_id, status, expires_at, sealed_body FROM responses`+w.String(),
		w.args, func(r row) error {
			var hash []byte
			s := &Response{}
			err := r.Scan(&hash, &s.Fingerprint, optional{&s.CompanyID}, &s.Status, millis{&s.ExpiresAt}, &s.SealedBody)
			copy(s.Key[:], hash)
			found[s.Key] = s
			return err
		})
}

// TryLockKeys holds the keys until the transaction ends, however it ends, and
// returns those that another transaction holds. SQLite has no other transaction.
func (q Queries) TryLockKeys(keys ...KeyHash) (busy map[KeyHash]bool, err error) {
	if !q.postgres {
		return nil, nil
	}
	locks := make([]int64, len(keys))
	for i, key := range keys {
		locks[i] = int64(binary.BigEndian.Uint64(key[:]))
	}
	positions, err := all(q, scanValue[int], `SELECT position FROM unnest($1::bigint[]) WITH ORDINALITY AS locks (id, position)
		WHERE NOT pg_try_advisory_xact_lock(id)`, locks)
	busy = map[KeyHash]bool{}
	for _, position := range positions {
		busy[keys[position-1]] = true
	}
	return busy, err
}

// AddResponse fails the transaction if the key already has one.
func (tx *Tx) AddResponse(r *Response) error {
	return tx.send(`INSERT INTO responses (key_hash, fingerprint, company_id, status, expires_at, sealed_body)
		VALUES ($1, $2, $3, $4, $5, $6)`,
		r.Key[:], r.Fingerprint, optional{&r.CompanyID}, r.Status, millis{&r.ExpiresAt}, r.SealedBody)
}

// DropExpiredResponse frees a key that the purge has not reached.
func (tx *Tx) DropExpiredResponse(key KeyHash, now time.Time) error {
	return tx.send(`DELETE FROM responses WHERE key_hash = $1 AND expires_at <= $2`, key[:], millis{&now})
}

// PurgeResponses deletes up to limit expired responses, and returns how many.
func (tx *Tx) PurgeResponses(now time.Time, limit int) (int64, error) {
	return tx.exec(`DELETE FROM responses WHERE expires_at <= $1 AND key_hash IN
		(SELECT key_hash FROM responses WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2)`, millis{&now}, limit)
}
