package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const (
	defaultOverlapSeconds = 24 * 60 * 60
	maxOverlapSeconds     = 7 * defaultOverlapSeconds
)

// Rotation asks for a new secret.
type Rotation struct {
	OverlapSeconds *int64 `json:"overlap_seconds,omitzero" doc:"How long the present secret signs too: a day unless given, a week at most. Give 0 if it has leaked."`
}

// RotateSecret gives a webhook a new secret, which the answer holds. For a while deliveries carry both signatures.
func (s *Service) RotateSecret(claim *idempotency.Claim, id string, in input.Body[Rotation]) (jsontext.Value, error) {
	var problems fault.Problems
	overlap := int64(defaultOverlapSeconds)
	if in.Value.OverlapSeconds != nil {
		overlap = *in.Value.OverlapSeconds
	}
	if overlap < 0 || overlap > maxOverlapSeconds {
		problems.Add("/overlap_seconds", fault.OutOfRange, "Give a whole number from 0 to %d.", maxOverlapSeconds)
	}
	if err := in.Err(problems); err != nil {
		return nil, err
	}
	return change(claim, id, func(tx *store.Tx, hook *store.Webhook) (view.Webhook, error) {
		secrets, err := openSecrets(s.Keyring, hook)
		if err != nil {
			return view.Webhook{}, err
		}
		fresh := newSecret()
		sealSecrets(s.Keyring, hook, fresh, secrets[0])
		hook.OverlapUntil = s.Now().Add(time.Duration(overlap) * time.Second)
		rotated := view.WebhookOf(hook)
		rotated.Secret = fresh
		return rotated, tx.SaveWebhook(hook)
	})
}

func newSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// sealSecrets takes the present secret, and after it the previous one if there is any.
func sealSecrets(keyring *secret.Keyring, hook *store.Webhook, secrets ...string) {
	hook.SealedSecrets = keyring.Seal([]byte(strings.Join(secrets, " ")), secretsRow(hook))
}

func openSecrets(keyring *secret.Keyring, hook *store.Webhook) ([]string, error) {
	plain, err := keyring.Open(hook.SealedSecrets, secretsRow(hook))
	return strings.Split(string(plain), " "), err
}

func secretsRow(hook *store.Webhook) string { return "webhooks/" + hook.ID }

// signatures returns the value of the webhook-signature header.
func signatures(keyring *secret.Keyring, hook *store.Webhook, eventID string, now time.Time, body []byte) (string, error) {
	secrets, err := openSecrets(keyring, hook)
	if err != nil {
		return "", err
	}
	if !now.Before(hook.OverlapUntil) {
		secrets = secrets[:1]
	}
	signed := make([]string, len(secrets))
	for i, key := range secrets {
		signer, err := standardwebhooks.NewWebhook(key)
		if err != nil {
			return "", err
		}
		if signed[i], err = signer.Sign(eventID, now, body); err != nil {
			return "", err
		}
	}
	return strings.Join(signed, " "), nil
}
