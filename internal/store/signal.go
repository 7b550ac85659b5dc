package store

import (
	"slices"
	"sync"
)

// Topic names something that a goroutine can wait for: a document's id for a
// change of its state, or a queue's name for new work.
type Topic string

// DocumentsDue is signalled when there is something new to tell SUNAT.
const DocumentsDue Topic = "documents due"

// Signal wakes this process's watchers of a topic once the transaction commits.
// Other processes hear nothing, so a watcher also polls.
func (tx *Tx) Signal(topic Topic) {
	if !slices.Contains(tx.topics, topic) {
		tx.topics = append(tx.topics, topic)
	}
}

// Watch returns a channel that receives after a topic is signalled, until stop is called.
func (db *DB) Watch(topic Topic) (signalled <-chan struct{}, stop func()) {
	s := &db.signals
	watcher := make(chan struct{}, 1)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.watchers == nil {
		s.watchers = map[Topic][]chan struct{}{}
	}
	s.watchers[topic] = append(s.watchers[topic], watcher)
	return watcher, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.watchers[topic] = slices.DeleteFunc(s.watchers[topic], func(w chan struct{}) bool { return w == watcher })
		if len(s.watchers[topic]) == 0 {
			delete(s.watchers, topic)
		}
	}
}

type signals struct {
	mutex    sync.Mutex
	watchers map[Topic][]chan struct{}
}

func (s *signals) raise(topics []Topic) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, topic := range topics {
		for _, watcher := range s.watchers[topic] {
			select {
			case watcher <- struct{}{}:
			default:
			}
		}
	}
}
