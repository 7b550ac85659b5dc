// Package together lets changes that wait at the same time share a transaction.
package together

import (
	"slices"
	"sync"

	"github.com/unavez/unavez/internal/fault"
)

// Line is a queue that one goroutine serves for as long as anything is in it.
type Line[T any] struct {
	mutex   sync.Mutex
	waiting []T
	served  bool
}

// Join adds an item. If nothing serves the line, it starts a goroutine that calls
// serve until the line is empty. serve must Take something each time.
func (l *Line[T]) Join(item T, serve func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.waiting = append(l.waiting, item)
	if !l.served {
		l.served = true
		go func() {
			for l.staysServed() {
				serve()
			}
		}()
	}
}

func (l *Line[T]) staysServed() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.served = len(l.waiting) > 0
	return l.served
}

// Waiting returns the items in their order, and leaves them in the line.
func (l *Line[T]) Waiting() []T {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clip(l.waiting) // safe to share, since no element is ever overwritten
}

// Take removes the first items. Only serve may call it.
func (l *Line[T]) Take(count int) []T {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	taken := l.waiting[:count:count]
	l.waiting = slices.Clone(l.waiting[count:])
	return taken
}

// PutBack returns taken items to the front of the line.
func (l *Line[T]) PutBack(items []T) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.waiting = slices.Concat(items, l.waiting)
}

// Commit writes the items in one transaction, and tells done how it went for each.
// After an internal error, which one item may have caused, each gets a transaction of its own.
func Commit[T any](items []T, write func([]T) error, done func(T, error)) {
	err := write(items)
	for i, item := range items {
		if fault.Is(err, fault.Internal) && len(items) > 1 {
			done(item, write(items[i:i+1]))
		} else {
			done(item, err)
		}
	}
}
