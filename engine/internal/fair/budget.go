package fair

import (
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	burst = time.Second
	// longestInterval keeps a rate near zero from overflowing a Duration.
	longestInterval = 24 * time.Hour
	firstPause      = time.Second
	longestPause    = time.Minute
	// rememberPause is how long after a pause the next one is still doubled.
	rememberPause = 5 * time.Minute
)

// A budget is what is left of the limits of a config, or of the whole gate.
type budget struct {
	Limits
	used int
	// paid is when the rate will have made up for all that has started.
	paid time.Time
	// pause is the length of the last back-off before jitter, and resume is its end.
	pause  time.Duration
	resume time.Time
}

func (b *budget) interval() time.Duration {
	if b.PerSecond > 0 {
		return time.Duration(min(float64(time.Second)/b.PerSecond, float64(longestInterval)))
	}
	return 0
}

// readyAt is when the rate and the back-off next allow a start.
func (b *budget) readyAt() time.Time {
	if b.PerSecond > 0 {
		return later(b.resume, b.paid.Add(-max(burst-b.interval(), 0)))
	}
	return b.resume
}

func (b *budget) take(now time.Time) {
	b.used++
	b.paid = later(b.paid, now).Add(b.interval())
}

// lastStart reports whether the rate allows no second start now.
func (b *budget) lastStart(now time.Time) bool {
	after := *b
	after.take(now)
	return after.readyAt().After(now)
}

func (b *budget) setLimits(limits Limits, now time.Time) {
	b.Limits = limits
	// A rate that was raised does not wait out the interval of the old one.
	if latest := now.Add(max(b.interval(), burst)); b.paid.After(latest) {
		b.paid = latest
	}
}

func (b *budget) backOff(now time.Time) {
	if now.Before(b.resume) {
		return
	}
	if now.Sub(b.resume) > rememberPause {
		b.pause = 0
	}
	b.pause = min(max(2*b.pause, firstPause), longestPause)
	b.resume = now.Add(wait.Jitter(b.pause/2, 1))
}

// rested reports whether a new budget would behave the same.
func (b *budget) rested(now time.Time) bool {
	return b.used == 0 && !b.paid.After(now) && now.Sub(b.resume) > rememberPause
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
