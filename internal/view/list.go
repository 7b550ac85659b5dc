package view

// List is one page of anything.
type List[T any] struct {
	Data       []T     `json:"data"`
	NextCursor *string `json:"next_cursor" doc:"Pass it as cursor for the next page; null after the last."`
}
