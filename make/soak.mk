SEED ?= 1
KILLS ?= 50
RESOURCES ?= 200

.PHONY: soak
soak: tools ## Edit RESOURCES resources through failing calls and KILLS kills, then compare the clouds with the cluster. Linux only.
	go test -count=1 -timeout=2h -v ./test/soak -args -seed=$(SEED) -kills=$(KILLS) -resources=$(RESOURCES)

.PHONY: measure-tenants
measure-tenants: tools ## Delete 1,000 objects just after their create, and time a tenant's creates beside others that hang.
	go test -count=1 -timeout=30m -v ./test/tenants -run '^TestMeasure' -args -measure
