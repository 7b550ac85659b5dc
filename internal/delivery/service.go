// Package delivery gets SUNAT's verdict on each document and cancellation.
package delivery

// Service reports documents to SUNAT.
type Service struct{}
