package store

import "time"

// Session lets a browser act as an API key.
type Session struct {
	Hash     []byte
	APIKeyID string
	// OneTime marks a sign-in link, which is traded for a session.
	OneTime   bool
	ExpiresAt time.Time
}

// AddSession also drops some expired ones, so that they never pile up.
func (tx *Tx) AddSession(s Session, now time.Time) error {
	err := tx.send(`DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions WHERE expires_at <= $1 LIMIT 8)`, millis{&now})
	if err != nil {
		return err
	}
	return tx.send(`INSERT INTO sessions (hash, api_key_id, one_time, expires_at) VALUES ($1, $2, $3, $4)`,
		s.Hash, s.APIKeyID, s.OneTime, millis{&s.ExpiresAt})
}

// SessionKey returns the unrevoked key behind an unexpired session or link, or nil.
func (q Queries) SessionKey(hash []byte, oneTime bool, now time.Time) (*APIKey, error) {
	return one(q, scanAPIKey, selectAPIKeys+` WHERE revoked_at IS NULL AND id =
		(SELECT api_key_id FROM sessions WHERE sessions.hash = $1 AND one_time = $2 AND expires_at > $3)`, hash, oneTime, millis{&now})
}

// EndSession reports whether the session or link was still there, which only one of two racing callers hears.
func (tx *Tx) EndSession(hash []byte) (bool, error) {
	ended, err := tx.exec(`DELETE FROM sessions WHERE hash = $1`, hash)
	return ended == 1, err
}
