package azure_test

import (
	"net/http"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

func TestPostgreSQL(t *testing.T) {
	e := start(t)
	server := e.example("postgresql").WaitReady().Kind("FlexibleServer")
	id := groups + "/orders/providers/Microsoft.DBforPostgreSQL/flexibleServers/orders-db"
	e.inAzure(id+"/databases/orders", "name", "orders")
	e.inAzure(id+"/firewallRules/office", "properties.endIpAddress", "203.0.113.255")

	password := e.Secret("orders-db-password", "password")["password"]
	harness.Check(t, e.sent(id, password))
	e.published("orders-db", map[string]string{
		"endpoint": text(t, e.portal(http.MethodGet, id, ""), "properties.fullyQualifiedDomainName"),
		"port":     "5432", "username": "orders", "password": password,
	})
	e.AssertHidden(server, password)

	t.Log("the zone that Azure picked is left alone")
	server.WaitField("status.atProvider.zone", "2")
	e.AssertIdle()
	if writes := e.writes(id); len(writes) != 1 {
		t.Fatalf("want the server written once, got %v", writes)
	}

	t.Log("a new password reaches Azure and the connection Secret")
	const rotated = "Rotated-passw0rd"
	e.SetSecret("orders-db-password", map[string]string{"password": rotated})
	e.Eventually("the new password", func() error { return e.sent(id, rotated) })
	e.published("orders-db", map[string]string{"password": rotated})

	t.Log("deleting the example keeps the data")
	e.DeleteAll()
	e.inAzure(id+"/databases/orders", "name", "orders")
	e.inAzure(id+"/firewallRules/office", "error.code", "ResourceNotFound")
}

func TestRedis(t *testing.T) {
	e := start(t)
	cache := e.example("redis").WaitReady().Kind("RedisCache")
	id := groups + "/sessions/providers/Microsoft.Cache/redis/sessions-cache"
	key := text(t, e.portal(http.MethodPost, id+"/listKeys", ""), "primaryKey")
	e.published("sessions-cache", map[string]string{
		"endpoint": text(t, e.portal(http.MethodGet, id, ""), "properties.hostName"), "port": "6380", "password": key,
	})
	e.AssertHidden(cache, key)

	cache.Patch(`spec: {forProvider: {capacity: 2}}`).WaitField("status.atProvider.capacity", "2")
	e.inAzure(id, "properties.sku.capacity", "2")
	e.AssertIdle()
	e.deleteAll()
}

func TestVirtualMachine(t *testing.T) {
	e := start(t)
	objects := e.example("virtual-machine").WaitReady()
	machine := objects.Kind("LinuxVirtualMachine")
	id := groups + "/build/providers/Microsoft.Compute/virtualMachines/builder"
	e.inAzure(idOf(objects.Kind("NetworkInterface")), "properties.virtualMachine.id", id)
	machine.WaitField("status.atProvider.privateIpAddress", "10.30.0.4")

	machine.Patch(`spec: {forProvider: {size: Standard_B4ms}}`).WaitField("status.atProvider.size", "Standard_B4ms")
	e.inAzure(id, "properties.hardwareProfile.vmSize", "Standard_B4ms")
	e.inAzure(id+"/instanceView", "statuses[1].code", "PowerState/running")
	e.AssertIdle()

	// Azure refuses to delete the interface and the subnet while they are in use.
	e.deleteAll()
}
