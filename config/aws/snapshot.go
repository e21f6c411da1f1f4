package aws

import _ "embed"

// snapshot is the plugin's schema, as terrakind schema wrote it.
//
//go:embed schema.json.gz
var snapshot []byte

// released is the record of the API, as the generator wrote it.
//
//go:embed api.txt
var released []byte
