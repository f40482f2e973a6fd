// Command istio-check judges pod metadata by Istio's own API module.
//
// It reads a JSON list of {labels, annotations} and writes, for each entry, the list of its faults.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"istio.io/api/annotation"
	"istio.io/api/label"
	mesh "istio.io/api/mesh/v1alpha1"
	"sigs.k8s.io/yaml"
)

type metadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// key is what Istio says of one label or annotation.
type key struct {
	onPods     bool
	deprecated bool
}

func main() {
	var pods []metadata
	if err := json.NewDecoder(os.Stdin).Decode(&pods); err != nil {
		log.Fatal(err)
	}
	labels, annotations := knownKeys()
	results := make([][]string, len(pods))
	for i, pod := range pods {
		faults := append(checkKeys("label", pod.Labels, labels), checkKeys("annotation", pod.Annotations, annotations)...)
		if config, ok := pod.Annotations[annotation.ProxyConfig.Name]; ok {
			if err := checkProxyConfig(config); err != nil {
				faults = append(faults, fmt.Sprintf("%s: %v", annotation.ProxyConfig.Name, err))
			}
		}
		slices.Sort(faults)
		results[i] = faults
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		log.Fatal(err)
	}
}

func knownKeys() (labels, annotations map[string]key) {
	labels, annotations = map[string]key{}, map[string]key{}
	for _, l := range label.AllResourceLabels() {
		labels[l.Name] = key{slices.Contains(l.Resources, label.Pod) || slices.Contains(l.Resources, label.Any), l.Deprecated}
	}
	for _, a := range annotation.AllResourceAnnotations() {
		annotations[a.Name] = key{slices.Contains(a.Resources, annotation.Pod) || slices.Contains(a.Resources, annotation.Any), a.Deprecated}
	}
	return labels, annotations
}

func checkKeys(kind string, found map[string]string, known map[string]key) []string {
	faults := []string{}
	for name := range found {
		if !strings.Contains(name, "istio") {
			continue
		}
		switch k, ok := known[name]; {
		case !ok:
			faults = append(faults, fmt.Sprintf("unknown %s %s", kind, name))
		case k.deprecated:
			faults = append(faults, fmt.Sprintf("deprecated %s %s", kind, name))
		case !k.onPods:
			faults = append(faults, fmt.Sprintf("%s %s is not for pods", kind, name))
		}
	}
	return faults
}

// Istio itself drops unknown fields without a word. protojson rejects them.
func checkProxyConfig(text string) error {
	asJSON, err := yaml.YAMLToJSONStrict([]byte(text))
	if err != nil {
		return err
	}
	return protojson.Unmarshal(asJSON, &mesh.ProxyConfig{})
}
