package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"standins/journal"
)

type captureSettings struct {
	ports
	UID int
	// A list of ports, or "*" for all.
	IncludeInbound                          []string
	SkipInbound, SkipOutbound, SkipNetworks []string
}

// capture is the init container. From here on the pod's TCP traffic is refused unless the proxy is listening.
func capture(s captureSettings) {
	rules := []string{"*nat"}
	add := func(format string, values ...any) { rules = append(rules, fmt.Sprintf(format, values...)) }

	for _, port := range s.SkipInbound {
		add("-A PREROUTING -p tcp --dport %s -j RETURN", port)
	}
	for _, port := range s.IncludeInbound {
		add("-A PREROUTING -p tcp --dport %s -j REDIRECT --to-ports %d", strings.Replace(port, "*", "1:65535", 1), s.Inbound)
	}

	add("-A OUTPUT -o lo -j RETURN")
	add("-A OUTPUT -m owner --uid-owner %d -j RETURN", s.UID)
	for _, port := range append(s.SkipOutbound, journal.Port) {
		add("-A OUTPUT -p tcp --dport %s -j RETURN", port)
	}
	for _, network := range s.SkipNetworks {
		add("-A OUTPUT -d %s -j RETURN", network)
	}
	add("-A OUTPUT -p tcp -j REDIRECT --to-ports %d", s.Outbound)
	add("COMMIT\n")

	restore := exec.Command("/xtables-nft-multi", "iptables-restore")
	restore.Env = []string{"XTABLES_LIBDIR=/xtables", "LD_LIBRARY_PATH=/lib"}
	restore.Stdin, restore.Stderr = strings.NewReader(strings.Join(rules, "\n")), os.Stderr
	if err := restore.Run(); err != nil {
		panic(err)
	}
}
