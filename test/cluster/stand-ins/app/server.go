package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

var (
	server = &http.Server{Handler: http.HandlerFunc(handle)}
	client = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
)

func serve(port string) {
	listener := must(net.Listen("tcp", ":"+port))
	self.Record("ready", nil)
	go server.Serve(listener)
}

func drain() {
	server.Shutdown(context.Background())
}

// Any request may ask for a delay (?sleep=DURATION) and then for a call to another server (?call=URL).
func handle(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/quit" {
		if r.Method != http.MethodPost {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		w.Header().Set("Content-Length", "0")
		w.(http.Flusher).Flush()
		stop <- "quit"
		return
	}
	if strings.Contains(r.URL.Path, "/hook") {
		self.Record("request", r.Method+" "+r.URL.Path)
	}
	if delay, err := time.ParseDuration(r.URL.Query().Get("sleep")); err == nil {
		time.Sleep(delay)
	}
	if url := r.URL.Query().Get("call"); url != "" {
		if err := get(url); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
	}
	io.WriteString(w, "ok")
}

func get(url string) error {
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d", response.StatusCode)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
