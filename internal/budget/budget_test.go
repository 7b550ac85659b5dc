package budget

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestRefusedOwnerWaitsOnceAndKeepsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fair := NewFair(3, 2)
		release, _ := fair.Take(t.Context(), "a", 2)
		for owner, share := range map[string]int64{"a": 1, "b": 2} {
			started := time.Now()
			if _, taken := fair.Take(t.Context(), owner, share); taken || time.Since(started) != Patience {
				t.Errorf("%s: taken is %v after %v", owner, taken, time.Since(started))
			}
		}
		time.AfterFunc(time.Second, release)
		if _, taken := fair.Take(t.Context(), "b", 2); !taken {
			t.Error("a share that came free was refused")
		}
	})
}
