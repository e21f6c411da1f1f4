package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// saveProfile saves what a pprof endpoint answers, if profiles were asked for.
func (s *stage) saveProfile(ctx context.Context, name, endpoint string) error {
	if s.profiles == "" {
		return nil
	}
	data, err := s.get(ctx, s.pprof, "/debug/pprof/"+endpoint)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.profiles), 0o755)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(s.profiles+"-"+name+".pprof", data, 0o600)
}

// profileCPU saves one short profile after another until stop, as the endpoint
// needs a length beforehand. go tool pprof merges the files that it is given.
func (s *stage) profileCPU(ctx context.Context, name string) (stop func() error) {
	stopped, done := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		for i := 0; s.profiles != "" && err == nil && !closed(stopped); i++ {
			err = s.saveProfile(ctx, fmt.Sprintf("%s-cpu%d", name, i), "profile?seconds=5")
		}
		done <- err
	}()
	return func() error {
		close(stopped)
		return <-done
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// sum adds up the provider's metrics whose name and labels start with prefix.
func (s *stage) sum(ctx context.Context, prefix string) (total float64, err error) {
	text, err := s.get(ctx, s.metrics, "/metrics")
	if err != nil {
		return 0, err
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if strings.HasPrefix(line, prefix) {
			value, err := strconv.ParseFloat(line[strings.LastIndexByte(line, ' ')+1:], 64)
			if err != nil {
				return 0, err
			}
			total += value
		}
	}
	return total, nil
}
