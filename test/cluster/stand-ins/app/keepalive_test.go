package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// A stalling connection returns from each write long after the server has answered, as on a busy machine.
type stalling struct{ net.Conn }

func (c stalling) Write(data []byte) (int, error) {
	defer time.Sleep(150 * time.Millisecond)
	return c.Conn.Write(data)
}

func TestKeepAliveLane(t *testing.T) {
	cases := []struct {
		name string
		// What the server does with the first of two requests, before it answers.
		first                 func(http.ResponseWriter)
		closesWhenIdle        bool
		connections, failures int
	}{
		{name: "keeps its connection through a stall", connections: 1},
		{name: "reconnects when it is asked to", first: func(w http.ResponseWriter) { w.Header().Set("Connection", "close") }, connections: 2},
		{name: "sees an idle connection close, and loses nothing", closesWhenIdle: true, connections: 2},
		{name: "loses a request that is cut off, and does not send it again", first: func(http.ResponseWriter) { panic(http.ErrAbortHandler) }, connections: 2, failures: 1},
	}
	for scheme, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		for _, c := range cases {
			t.Run(scheme+": "+c.name, func(t *testing.T) {
				t.Parallel()
				var requests atomic.Int32
				server := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					io.Copy(io.Discard, r.Body)
					if requests.Add(1) == 1 && c.first != nil {
						c.first(w)
					}
					w.Header().Set("Reached-Pod", "web")
					io.WriteString(w, "ok")
				}))
				defer server.Close()

				connections := 0
				l := &lane{Protocol: "keep-alive", Failures: map[string]int{}, Callers: map[string]int{}, Closed: map[string]int64{}}
				l.client = l.newClient(func(_ context.Context, network, address string) (net.Conn, error) {
					connections++
					conn, err := net.Dial(network, address)
					return stalling{conn}, err
				})
				l.count(l.post(server.URL))
				if c.closesWhenIdle {
					server.CloseClientConnections()
					awaitClose(t, l)
				}
				l.count(l.post(server.URL))

				if connections != c.connections || requests.Load() != 2 || l.Callers[""] != 2-c.failures {
					t.Errorf("%d connections, %d requests, %d answers, and the failures %v", connections, requests.Load(), l.Callers[""], l.Failures)
				}
			})
		}
	}
}

func awaitClose(t *testing.T, l *lane) {
	for range 3000 {
		l.mutex.Lock()
		closed := l.Closed["web"] != 0
		l.mutex.Unlock()
		if closed {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the lane did not record the close")
}
