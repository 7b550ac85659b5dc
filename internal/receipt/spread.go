package receipt

import "github.com/unavez/unavez/internal/decimal"

// claim is one line's stake in an amount that lines share.
type claim struct {
	line                int
	weight, least, most decimal.Money
	share               decimal.Money
}

// spread shares total among claims in proportion to their weights. Rounding the
// running sum keeps each share within a cent of exact and makes them add up.
// A claim's bounds come first: where they cannot hold total, the shares miss it.
func spread(total decimal.Money, claims []claim) {
	var whole, seen, given decimal.Money
	for i := range claims {
		whole += claims[i].weight
	}
	for i := range claims {
		c := &claims[i]
		seen += c.weight
		c.share = c.bounded(total.Share(seen, whole) - given)
		given += c.share
	}
	// What the last claims' bounds left over goes to earlier ones, thinly at first.
	for step := decimal.Money(1); given != total && step <= 2*decimal.MaxMoney; step *= 2 {
		for i := range claims {
			c := &claims[i]
			share := c.bounded(c.share + max(-step, min(step, total-given)))
			given += share - c.share
			c.share = share
		}
	}
}

func (c *claim) bounded(share decimal.Money) decimal.Money { return max(c.least, min(share, c.most)) }
