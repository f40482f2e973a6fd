// Command backoff-client lists pods through client-go, which takes its backoff from the environment.
//
// It prints a line when it is loaded and begins when its input closes, so that many can begin at once.
// It lists once and prints the error. With -for, it lists again after each failure, as an agent would, until that time is up.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

func main() {
	port := flag.Int("port", 0, "the server's port on the loopback address")
	limit := flag.Duration("for", 0, "how long to keep listing")
	flag.Parse()

	client, err := corev1.NewForConfig(&rest.Config{Host: fmt.Sprintf("http://127.0.0.1:%d", *port)})
	if err != nil {
		log.Fatal(err)
	}
	list := func(ctx context.Context) error {
		_, err := client.Pods("default").List(ctx, metav1.ListOptions{})
		return err
	}
	fmt.Println("loaded")
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		log.Fatal(err)
	}

	if *limit == 0 {
		fmt.Println(list(context.Background()))
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()
	for list(ctx) != nil && ctx.Err() == nil {
	}
}
