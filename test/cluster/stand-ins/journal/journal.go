// Package journal reports what happens inside a pod to the test harness.
// Container logs would not do: they go away with the pod.
package journal

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

// Port is where the harness listens on the node. The stand-in proxy never captures it.
const Port = "7000"

const address = "10.244.0.1:" + Port

// Source names the reporting program within its pod.
type Source string

// Record reports an event. All pods share one kernel clock, so the times give the order of events.
func (s Source) Record(event string, detail any) {
	s.send(event, detail).Close()
}

// Gate reports an event and blocks until the harness releases it.
func (s Source) Gate() {
	conn := s.send("gate", nil)
	io.Copy(io.Discard, conn)
	conn.Close()
}

func (s Source) send(event string, detail any) net.Conn {
	at := float64(time.Now().UnixMicro()) / 1000
	pod, _ := os.Hostname()
	line, _ := json.Marshal(map[string]any{"at": at, "pod": pod, "source": s, "event": event, "detail": detail})
	fmt.Printf("%s\n", line)
	conn, err := net.DialTimeout("tcp", address, 30*time.Second)
	if err == nil {
		_, err = conn.Write(append(line, '\n'))
	}
	if err != nil {
		// A lost event could make "it never happened" pass.
		fmt.Fprintln(os.Stderr, "journal:", err)
		os.Exit(99)
	}
	return conn
}
