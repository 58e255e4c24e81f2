// Command example prints the SHA-256 of each file named on its command line, in order, as sha256sum does.
// At most four files are open at a time, and an interrupt cancels those not yet begun.
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"

	"tpexecutor"
)

func main() {
	log.SetFlags(0)
	if err := printDigests(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func printDigests(paths []string) error {
	config := tpexecutor.DefaultConfig()
	config.CoreThreads, config.QueueCapacity, config.Policy = 4, 16, tpexecutor.Block
	pool, err := tpexecutor.New(config)
	if err != nil {
		return err
	}
	defer pool.Close()
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()

	digests := make([]*tpexecutor.Future[[]byte], len(paths))
	for i, path := range paths {
		path := path
		digests[i], err = tpexecutor.Submit(ctx, pool, func(context.Context) ([]byte, error) { return digest(path) })
		if err != nil {
			return err
		}
	}
	for i, future := range digests {
		sum, err := future.Get(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("%x  %s\n", sum, paths[i])
	}
	return nil
}

func digest(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}
