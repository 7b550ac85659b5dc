package receipt

// IDNumber returns a buyer's number as documents hold it, so that a search for it as it was typed finds them.
func IDNumber(typed string) string { return tidyID(typed) }
