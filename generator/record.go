package generator

import (
	"context"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/module"
	"github.com/terrakind/terrakind/generator/internal/output"
)

// addRecord adds the record of the API to the files, and returns the report on it. A copy of the module records nothing.
func (o Options) addRecord(ctx context.Context, files *output.Files, p config.Provider, m *model.Provider, mod module.Module) (report string, err error) {
	if o.Record == "" || o.Out != "" && !mod.Is(o.Out) {
		return "", nil
	}
	if o.Shipped != nil && m.Upgraded() {
		if m, err = buildModel(ctx, p, Options{Resources: o.Shipped}); err != nil {
			return "", err
		}
	}
	record, report := m.Record()
	files.Add(o.Record, record)
	return report, nil
}
