package fair

import "k8s.io/utils/clock"

// A ticket is a key that is queued, or that has a reservation.
type ticket[K comparable] struct {
	key      K
	account  *account[K]
	priority int
	arrival  int64
	index    int
	reserved bool
	lapse    clock.Timer
}

// A queue is a heap of tickets: the highest priority first, and then the earliest.
type queue[K comparable] []*ticket[K]

func (q queue[K]) Len() int { return len(q) }

func (q queue[K]) Less(i, j int) bool {
	if q[i].priority != q[j].priority {
		return q[i].priority > q[j].priority
	}
	return q[i].arrival < q[j].arrival
}

func (q queue[K]) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *queue[K]) Push(item any) {
	t := item.(*ticket[K])
	t.index = len(*q)
	*q = append(*q, t)
}

func (q *queue[K]) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return t
}
