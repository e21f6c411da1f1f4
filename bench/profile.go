package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// saveProfile saves what a pprof endpoint answers, if profiles were asked for.
func (s *stage) saveProfile(ctx context.Context, name, server, endpoint string) error {
	if s.profiles == "" {
		return nil
	}
	data, err := s.get(ctx, server+"/debug/pprof/"+endpoint)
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
	stopped := make(chan struct{})
	var group errgroup.Group
	for process, server := range map[string]string{"provider": "http://" + s.pprof, "apiserver": s.cluster.Config.Host} {
		group.Go(func() (err error) {
			for i := 0; s.profiles != "" && err == nil && !closed(stopped); i++ {
				err = s.saveProfile(ctx, fmt.Sprintf("%s-%s%d", name, process, i), server, "profile?seconds=5")
			}
			return err
		})
	}
	return func() error {
		close(stopped)
		return group.Wait()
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
func (s *stage) sum(ctx context.Context, prefix string) (float64, error) {
	return s.sumOf(ctx, "http://"+s.metrics, prefix)
}

func (s *stage) sumOf(ctx context.Context, server, prefix string) (total float64, err error) {
	text, err := s.get(ctx, server+"/metrics")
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
