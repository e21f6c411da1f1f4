// Command terraform-provider-acme serves package acme as a plugin.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/terrakind/terrakind/test/own/acme"
)

// The linker sets version to 2 for the next one.
var version = "1"

func main() {
	if err := providerserver.Serve(context.Background(), acme.New(version), providerserver.ServeOpts{Address: "example.com/acme/acme"}); err != nil {
		log.Fatal(err)
	}
}
