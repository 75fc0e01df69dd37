// Package pages maps memory outside the Go heap. It comes in huge pages where
// the system has them, and goes back at once when freed.
package pages

// Huge is the size of a huge page, and the least worth mapping.
const Huge = 2 << 20
