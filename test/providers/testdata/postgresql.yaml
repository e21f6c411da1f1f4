# A row's xmin changes with each write to it.
cases:
  - resources: [postgresql_database]
    create: "{name: $NAME, connectionLimit: 5}"
    update: "{connectionLimit: 7}"
    read: SELECT datconnlimit, xmin FROM pg_database WHERE datname = '$NAME'
    drift: ALTER DATABASE "$NAME" CONNECTION LIMIT 9
    created: "5"
    updated: "7"
  - resources: [postgresql_role]
    create: "{name: $NAME, login: true, connectionLimit: 5, passwordSecretRef: {name: login, key: password}}"
    adoptionUpdates: true
    update: "{connectionLimit: 7}"
    read: SELECT rolconnlimit, xmin FROM pg_authid WHERE rolname = '$NAME' AND rolpassword IS NOT NULL
    drift: ALTER ROLE "$NAME" CONNECTION LIMIT 9
    created: "5"
    updated: "7"
  - resources: [postgresql_schema]
    setup: CREATE ROLE "$NAME"
    create: "{name: $NAME, owner: postgres}"
    update: "{owner: $NAME}"
    read: SELECT pg_get_userbyid(nspowner), xmin FROM pg_namespace WHERE nspname = '$NAME'
    drift: ALTER SCHEMA "$NAME" OWNER TO postgres
    created: postgres
    updated: $NAME
  - resources: [postgresql_extension]
    setup: CREATE SCHEMA "$NAME"
    create: "{name: hstore, schema: public}"
    update: "{schema: $NAME}"
    read: SELECT nspname, e.xmin FROM pg_extension e JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'hstore'
    drift: ALTER EXTENSION hstore SET SCHEMA public
    created: public
    updated: $NAME
  - resources: [postgresql_function]
    create: "{name: answer, language: sql, returns: integer, body: SELECT 1}"
    update: "{body: SELECT 2}"
    read: SELECT btrim(prosrc, E' \n'), xmin FROM pg_proc WHERE proname = 'answer'
    drift: CREATE OR REPLACE FUNCTION answer() RETURNS integer LANGUAGE sql AS $$SELECT 3$$
    created: SELECT 1
    updated: SELECT 2
  - resources: [postgresql_grant]
    setup: CREATE ROLE "$NAME"; CREATE SCHEMA "$NAME"
    create: "{role: $NAME, database: postgres, schema: $NAME, objectType: schema, privileges: [USAGE]}"
    update: "{privileges: [CREATE]}"
    read: SELECT privilege_type, n.xmin FROM pg_namespace n, aclexplode(nspacl) WHERE nspname = '$NAME' AND pg_get_userbyid(grantee) = '$NAME'
    drift: REVOKE ALL ON SCHEMA "$NAME" FROM "$NAME"
    created: USAGE
    updated: CREATE
  - resources: [postgresql_default_privileges]
    setup: CREATE ROLE "$NAME"; CREATE SCHEMA "$NAME"
    create: "{role: $NAME, owner: postgres, database: postgres, schema: $NAME, objectType: table, privileges: [SELECT]}"
    update: "{privileges: [INSERT]}"
    read: SELECT privilege_type, d.xmin FROM pg_default_acl d, aclexplode(defaclacl) WHERE pg_get_userbyid(grantee) = '$NAME'
    drift: ALTER DEFAULT PRIVILEGES IN SCHEMA "$NAME" REVOKE ALL ON TABLES FROM "$NAME"
    created: SELECT
    updated: INSERT
  - resources: [postgresql_grant_role]
    setup: CREATE ROLE "$NAME"; CREATE ROLE "$NAME-group"
    create: "{role: $NAME, grantRole: $NAME-group}"
    update: "{withAdminOption: true}"
    replaces: true
    read: SELECT admin_option, xmin FROM pg_auth_members WHERE pg_get_userbyid(member) = '$NAME'
    drift: REVOKE "$NAME-group" FROM "$NAME"
    created: f
    updated: t
  - resources: [postgresql_physical_replication_slot]
    create: "{name: physical_one}"
    update: "{name: physical_two}"
    replaces: true
    read: SELECT slot_name, slot_type FROM pg_replication_slots WHERE slot_type = 'physical'
    drift: SELECT pg_drop_replication_slot('physical_two')
    created: physical_one
    updated: physical_two
  - resources: [postgresql_replication_slot]
    create: "{name: logical, plugin: pgoutput}"
    update: "{plugin: test_decoding}"
    replaces: true
    read: SELECT plugin, restart_lsn FROM pg_replication_slots WHERE slot_name = 'logical'
    drift: SELECT pg_drop_replication_slot('logical')
    created: pgoutput
    updated: test_decoding
  - resources: [postgresql_server]
    setup: CREATE FOREIGN DATA WRAPPER "$NAME"
    create: "{serverName: $NAME, fdwName: $NAME, options: {stage: one}}"
    update: "{options: {stage: two}}"
    read: SELECT srvoptions[1], xmin FROM pg_foreign_server WHERE srvname = '$NAME'
    drift: ALTER SERVER "$NAME" OPTIONS (SET stage 'drifted')
    created: stage=one
    updated: stage=two
  - resources: [postgresql_user_mapping]
    setup: CREATE FOREIGN DATA WRAPPER "$NAME"; CREATE SERVER "$NAME" FOREIGN DATA WRAPPER "$NAME"
    create: "{serverName: $NAME, userName: postgres, options: {stage: one}}"
    update: "{options: {stage: two}}"
    read: SELECT umoptions[1], m.xmin FROM pg_user_mapping m JOIN pg_foreign_server s ON s.oid = umserver WHERE srvname = '$NAME'
    drift: ALTER USER MAPPING FOR postgres SERVER "$NAME" OPTIONS (SET stage 'drifted')
    created: stage=one
    updated: stage=two
  - resources: [postgresql_subscription]
    # A server that subscribes to itself would wait for ever to create the slot.
    create: "{name: reader, publications: [one], createSlot: false, conninfoSecretRef: {name: login, key: conninfo}}"
    update: "{publications: [two]}"
    replaces: true
    read: SELECT subpublications[1], xmin FROM pg_subscription WHERE subname = 'reader'
    drift: ALTER SUBSCRIPTION reader SET PUBLICATION drifted WITH (refresh = false)
    created: one
    updated: two
leftOut:
  postgresql_security_label: It needs a label provider such as sepgsql, and conda-forge's PostgreSQL has none.
  postgresql_publication: Create, update, drift and adoption work. After some polls the provider no longer answers a read of it, so the delete waits.
