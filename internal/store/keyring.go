package store

// Keyring returns the sealed keyring, or nil in a new database.
func (q Queries) Keyring() ([]byte, error) {
	return one(q, scanValue[[]byte], `SELECT sealed FROM keyring`)
}

// AddKeyring stores the first keyring. If another process was quicker, that one stays.
func (tx *Tx) AddKeyring(sealed []byte) error {
	return tx.send(`INSERT INTO keyring (id, sealed) VALUES (1, $1) ON CONFLICT DO NOTHING`, sealed)
}

// ReplaceKeyring stores the same keyring under another master key.
func (tx *Tx) ReplaceKeyring(sealed []byte) error {
	return tx.send(`UPDATE keyring SET sealed = $1`, sealed)
}

// LockInstallation makes nodes that start together set the database up in turn.
func (tx *Tx) LockInstallation() error {
	_, err := tx.exec(`UPDATE keyring SET id = 1`)
	return err
}
