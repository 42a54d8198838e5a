package workspace

import (
	"context"
	"errors"
	"os"
	"slices"

	"ptxview/model"
	"ptxview/parser/input"
	"ptxview/parser/load"
	"ptxview/views/internal/task"
)

// readsOnce reports whether any of some inputs is a pipe or the like.
func readsOnce(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return path == input.Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular()
	})
}

// gapOf returns what an error of the reading passed over, or nil if it is a failure.
func gapOf(err error) *model.Gap {
	if gap, ok := errors.AsType[*model.Gap](err); ok {
		return gap
	}
	if cause, ok := errors.AsType[*input.Error](err); ok && errors.Is(err, input.ErrSkipped) {
		return &model.Gap{Origin: model.Origin{Input: cause.Input}, Reason: cause.Err.Error()}
	}
	return nil
}

// Survey is Wait, with all the gaps found too, such as kernels that exist only as
// machine code. That takes seconds in a library, so it is a second reading, made
// when it is first asked for. A load that has been stopped gets none: its files may have changed.
func (s *Store) Survey(ctx context.Context) Snapshot {
	if snapshot := s.Wait(ctx); snapshot.Surveyed || snapshot.Loading {
		return snapshot
	}
	select {
	case <-s.survey():
	case <-ctx.Done():
	}
	return s.Latest()
}

func (s *Store) startSurvey(ctx context.Context, request load.Request) <-chan struct{} {
	request.Thorough, request.Progress = true, nil
	request.Parse.OutlineOnly = true
	request.Launched = func(input.Launch) {} // so a report with no PTX is a gap, as in the first reading
	done := make(chan struct{})
	go func() {
		defer close(done)
		var gaps []*model.Gap
		err := task.Guard(func() error {
			for _, err := range request.Modules(ctx) {
				if gap := gapOf(err); gap != nil {
					gaps = append(gaps, gap)
				}
			}
			return ctx.Err()
		})
		if err == nil {
			s.publish(func(next *Snapshot) { next.Gaps, next.Surveyed = gaps, true })
		}
	}()
	return done
}
