package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
)

// keepAlive sends HTTP/1.1 requests, one at a time, on a connection that only the server or a failure ends.
//
// http.Transport would not do. It drops a sound connection if its writer has not reported back 50 ms after the answer,
// as happens on a busy machine, and the next connection may reach another pod.
type keepAlive struct {
	dial dialer

	conn    net.Conn
	answers *bufio.Reader
	// Gets one value once the server has sent something, or has closed.
	readable chan error
}

func (k *keepAlive) RoundTrip(request *http.Request) (*http.Response, error) {
	// The server has ended the connection while it was idle, which costs no request.
	if len(k.readable) > 0 {
		k.CloseIdleConnections()
	}
	if k.conn == nil {
		if err := k.connect(request); err != nil {
			return nil, err
		}
	}
	conn := k.conn
	httptrace.ContextClientTrace(request.Context()).GotConn(httptrace.GotConnInfo{Conn: conn})
	defer context.AfterFunc(request.Context(), func() { conn.Close() })()

	response, err := k.exchange(request)
	if err != nil || response.Close {
		k.CloseIdleConnections()
	} else {
		k.watch()
	}
	return response, err
}

func (k *keepAlive) CloseIdleConnections() {
	if k.conn != nil {
		k.conn.Close()
		k.conn = nil
	}
}

func (k *keepAlive) connect(request *http.Request) error {
	url := request.URL
	// A scheme is also the name of its port.
	conn, err := k.dial(request.Context(), "tcp", net.JoinHostPort(url.Hostname(), cmp.Or(url.Port(), url.Scheme)))
	if err != nil {
		return err
	}
	if url.Scheme == "https" {
		conn = tls.Client(conn, anyCertificate())
	}
	k.conn, k.answers = conn, bufio.NewReader(conn)
	k.watch()
	return nil
}

// watch waits for the next answer. It starts while the connection is idle, so that a close is seen when it happens.
func (k *keepAlive) watch() {
	conn, answers, readable := k.conn, k.answers, make(chan error, 1)
	k.readable = readable
	go func() {
		_, err := answers.Peek(1)
		readable <- err
		if err != nil {
			conn.Close()
		}
	}()
}

// exchange reads the whole answer, which leaves the connection idle.
func (k *keepAlive) exchange(request *http.Request) (*http.Response, error) {
	if err := request.Write(k.conn); err != nil {
		return nil, err
	}
	if err := <-k.readable; err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(k.answers, request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}
