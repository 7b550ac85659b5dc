package receipt

// Rates are the dated tax rates.
type Rates struct{}
