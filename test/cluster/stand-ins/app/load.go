package main

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	// Bounds for a harness that never releases the gate, and for a machine that cannot keep up.
	mostRequests = 10_000
	mostOpen     = 30
	warmUpTries  = 200
)

// A lane sends POSTs to one URL, and never sends one twice.
// With the protocol "new" each has its own connection. With "keep-alive" or "http2" they take turns on one.
type lane struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Protocol string `json:"protocol"`
	// The time between requests, and the least number to send.
	Millis  int `json:"millis"`
	AtLeast int `json:"atLeast"`

	Sent     int            `json:"sent"`
	Failures map[string]int `json:"failures"`
	// How many answers named each mTLS identity. The empty one is plain text.
	Callers map[string]int `json:"callers"`
	// By pod, when the last connection to it closed, in milliseconds on the machine's clock.
	Closed map[string]int64 `json:"closed"`

	mutex  sync.Mutex
	client *http.Client
}

// sendLoad reports "gate" once every lane has had an answer, and "result" some time after the gate's release.
func sendLoad(settings string) {
	var lanes []*lane
	must(0, json.Unmarshal([]byte(settings), &lanes))
	for _, l := range lanes {
		l.warmUp()
	}
	released := make(chan struct{})
	var running sync.WaitGroup
	for _, l := range lanes {
		running.Add(1)
		go func() {
			defer running.Done()
			l.run(released)
		}()
	}
	self.Gate()
	close(released)
	running.Wait()
	for _, l := range lanes {
		l.mutex.Lock()
	}
	self.Record("result", lanes)
}

// A new Service's routes take a moment to reach kube-proxy and the mesh.
func (l *lane) warmUp() {
	l.Failures, l.Callers, l.Closed = map[string]int{}, map[string]int{}, map[string]int64{}
	url, _, _ := strings.Cut(l.URL, "?")
	var err error
	for range warmUpTries {
		l.client = l.newClient((&net.Dialer{}).DialContext)
		if _, err = l.post(url); err == nil {
			return
		}
		l.client.CloseIdleConnections()
		time.Sleep(200 * time.Millisecond)
	}
	self.Record("unreachable", fmt.Sprintf("%s: %v", l.Name, err))
	exit(1)
}

func (l *lane) run(released chan struct{}) {
	slots := make(chan struct{}, 1)
	if l.Protocol == "new" {
		slots = make(chan struct{}, mostOpen)
	}
	for ; l.Sent < l.AtLeast || !isClosed(released); l.Sent++ {
		if l.Sent == mostRequests {
			panic("the gate was not released in time")
		}
		slots <- struct{}{}
		go func() {
			l.count(l.post(l.URL))
			<-slots
		}()
		time.Sleep(time.Duration(l.Millis) * time.Millisecond)
	}
	for range cap(slots) {
		slots <- struct{}{}
	}
}

var addresses = regexp.MustCompile(`\S*\d+\.\d+:\d+\S* `)

func (l *lane) count(caller string, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err == nil {
		l.Callers[caller]++
	} else {
		l.Failures[addresses.ReplaceAllString(err.Error(), "")]++
	}
}

func (l *lane) post(url string) (caller string, err error) {
	var used *connection
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if secure, ok := info.Conn.(*tls.Conn); ok {
			info.Conn = secure.NetConn()
		}
		used = info.Conn.(*connection)
	}}
	// Go sends a request again by itself only if it can rewind the body, which the wrapper prevents.
	body := io.NopCloser(strings.NewReader("order"))
	request := must(http.NewRequestWithContext(httptrace.WithClientTrace(context.Background(), trace), http.MethodPost, url, body))
	request.ContentLength = int64(len("order"))
	response, err := l.client.Do(request)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer response.Body.Close()
	used.reached(response.Header.Get("Reached-Pod"))
	text, err := io.ReadAll(response.Body)
	if err == nil && (response.StatusCode != http.StatusOK || string(text) != "ok") {
		err = fmt.Errorf("status %d %.120s", response.StatusCode, text)
	}
	return response.Header.Get("Caller"), err
}

func (l *lane) newClient(dial dialer) *http.Client {
	tracked := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &connection{Conn: conn, lane: l}, nil
	}
	var transport http.RoundTripper = &keepAlive{dial: tracked}
	if l.Protocol != "keep-alive" {
		protocols := &http.Protocols{}
		protocols.SetHTTP1(l.Protocol == "new")
		protocols.SetHTTP2(l.Protocol == "http2")
		protocols.SetUnencryptedHTTP2(l.Protocol == "http2")
		transport = &http.Transport{Protocols: protocols, DisableKeepAlives: l.Protocol == "new", TLSClientConfig: anyCertificate(), DialContext: tracked}
	}
	return &http.Client{Timeout: 30 * time.Second, Transport: transport}
}

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// Traefik makes up its default certificate at each start.
func anyCertificate() *tls.Config {
	return &tls.Config{InsecureSkipVerify: true}
}

// A connection belongs to the pod that last answered on it. It can close before that answer has been read.
type connection struct {
	net.Conn
	lane     *lane
	pod      string
	closedAt int64
}

func (c *connection) reached(pod string) {
	c.update(func() { c.pod = pod })
}

func (c *connection) Close() error {
	c.update(func() {
		if c.closedAt == 0 {
			c.closedAt = time.Now().UnixMilli()
		}
	})
	return c.Conn.Close()
}

func (c *connection) update(change func()) {
	c.lane.mutex.Lock()
	defer c.lane.mutex.Unlock()
	change()
	if c.pod != "" && c.closedAt != 0 {
		c.lane.Closed[c.pod] = max(c.lane.Closed[c.pod], c.closedAt)
	}
}

func isClosed(channel chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
