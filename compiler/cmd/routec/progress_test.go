package main

import (
	"strings"
	"testing"
	"time"
)

func TestProgressShowsOnlyInALongBuild(t *testing.T) {
	for took, want := range map[time.Duration]string{
		noticeable - 1:  "",
		2 * time.Second: clearLine + "analyze 7/10 (2.0 s)" + clearLine,
	} {
		var line progress
		line.hear("analyze", 7, 10)
		line.hear("analyze", 6, 10)
		started, ticks, stopped := time.Now(), make(chan time.Time), make(chan struct{})
		go func() {
			ticks <- started.Add(took)
			close(stopped)
		}()
		var shown strings.Builder
		if line.draw(&shown, started, ticks, stopped); shown.String() != want {
			t.Errorf("after %v: got %q, want %q", took, shown.String(), want)
		}
	}
}
