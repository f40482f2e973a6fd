// A stand-in for the sidecar proxies of Istio and Linkerd. It relays TCP and imitates how each one starts and stops.
// The injectors in ../../injectors choose its arguments.
package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"standins/journal"
)

const self = journal.Source("proxy")

func main() {
	command, settings := os.Args[1], []byte(os.Args[2])
	switch command {
	case "capture":
		capture(parse[captureSettings](settings))
	case "istio":
		runIstio(parse[istioSettings](settings))
	case "linkerd":
		runLinkerd(parse[linkerdSettings](settings))
	case "hold":
		hold(parse[holdSettings](settings))
	case "post":
		must(http.Post(string(settings), "", nil))
	case "sleep":
		time.Sleep(must(time.ParseDuration(string(settings))))
	default:
		panic("unknown command " + command)
	}
}

// duration reads Go's duration syntax from JSON, as Istio's ProxyConfig does.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

func (d duration) sleep() { time.Sleep(time.Duration(d)) }

type holdSettings struct {
	URL               string
	Interval, Timeout duration
}

// hold is the postStart hook that keeps later containers from starting.
func hold(s holdSettings) {
	for end := time.Now().Add(time.Duration(s.Timeout)); time.Now().Before(end); s.Interval.sleep() {
		if response, err := http.Get(s.URL); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
	}
	self.Record("hold-timed-out", nil)
	os.Exit(1)
}

func listen(port int, handler http.Handler) net.Listener {
	listener := must(net.Listen("tcp", fmt.Sprintf(":%d", port)))
	server := &http.Server{Handler: handler}
	server.SetKeepAlivesEnabled(false)
	go server.Serve(listener)
	return listener
}

// localPost guards an admin action as both meshes do, and answers before the action can end the process.
func localPost(action func()) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		host, _, _ := net.SplitHostPort(r.RemoteAddr)
		switch {
		case !net.ParseIP(host).IsLoopback():
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		default:
			w.Header().Set("Content-Length", "0")
			w.(http.Flusher).Flush()
			action()
		}
	}
}

// stopRequests yields the reason for each request to stop, beginning with SIGTERM.
func stopRequests() chan string {
	reasons, signals := make(chan string, 64), make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	go func() {
		<-signals
		reasons <- "TERM"
	}()
	return reasons
}

func parse[T any](text []byte) (settings T) {
	if err := json.Unmarshal(text, &settings); err != nil {
		panic(err)
	}
	return settings
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
