"""Runs moto's server, corrected where it differs from AWS in a way that matters here.

moto gives all database instances one DbiResourceId, and that is what Terraform finds them by.
It gives each read a new LatestRestorableTime, though it takes no backups.
It deletes an IAM policy that is still attached, which can then never be detached.
It deletes a database that is to have a final snapshot but names none.
It cannot leave a NAT gateway in the state "failed", which Cloud.FailNATGateways asks for with a header.
"""

import runpy
import secrets
from pathlib import Path

import flask
from moto.ec2.models.nat_gateways import NatGateway
from moto.ec2.responses import nat_gateways
from moto.iam.exceptions import DeleteConflictException
from moto.iam.models import IAMBackend
from moto.rds.exceptions import InvalidParameterCombination
from moto.rds.models import DBInstance, RDSBackend
from moto.rds.responses import RDSResponse
from moto.server import main


def new_id():
    return "db-" + secrets.token_hex(13).upper()


def init(self, *args, original=DBInstance.__init__, **kwargs):
    original(self, *args, **kwargs)
    self.dbi_resource_id = new_id()


def create_replica(self, *args, original=RDSBackend.create_db_instance_read_replica):
    replica = original(self, *args)
    replica.dbi_resource_id = new_id()
    return replica


def delete_policy(self, policy_arn, original=IAMBackend.delete_policy):
    policy = self.get_policy(policy_arn)
    holders = [*self.roles.values(), *self.users.values(), *self.groups.values()]
    if any(policy.arn in holder.managed_policies for holder in holders):
        raise DeleteConflictException("Cannot delete a policy attached to entities.")
    original(self, policy_arn)


def check_final_snapshot(params, resource):
    """A protected database is left to moto, which refuses it for that reason, as AWS does."""
    skipped, named = params.get("SkipFinalSnapshot"), params.get("FinalDBSnapshotIdentifier")
    if resource is None or resource.deletion_protection:
        return
    if skipped and named:
        raise InvalidParameterCombination("FinalDBSnapshotIdentifier cannot be specified when SkipFinalSnapshot is specified.")
    if not skipped and not named:
        raise InvalidParameterCombination("FinalDBSnapshotIdentifier is required unless SkipFinalSnapshot is specified.")


def delete_db_instance(self, original=RDSResponse.delete_db_instance):
    database = self.backend.databases.get(self.params.get("DBInstanceIdentifier"))
    # A cluster's member has no data of its own.
    if not getattr(database, "db_cluster_identifier", None):
        check_final_snapshot(self.params, database)
    return original(self)


def delete_db_cluster(self, original=RDSResponse.delete_db_cluster):
    check_final_snapshot(self.params, self.backend.clusters.get(self.params.get("DBClusterIdentifier")))
    return original(self)


def init_nat_gateway(self, *args, original=NatGateway.__init__, **kwargs):
    original(self, *args, **kwargs)
    if flask.request.headers.get("X-Sandbox-Fail"):
        self.state = "failed"


STATE = "<state>{{ nat_gateway.state }}</state>"
nat_gateways.CREATE_NAT_GATEWAY = nat_gateways.CREATE_NAT_GATEWAY.replace(STATE, "<state>pending</state>")
nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE = nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE.replace(
    STATE,
    STATE + "{% if nat_gateway.state == 'failed' %}<failureCode>Gateway.NotAttached</failureCode>"
    "<failureMessage>Network {{ nat_gateway.vpc_id }} has no Internet gateway attached</failureMessage>{% endif %}",
)
NatGateway.__init__ = init_nat_gateway
RDSResponse.delete_db_instance = delete_db_instance
RDSResponse.delete_db_cluster = delete_db_cluster
IAMBackend.delete_policy = delete_policy
DBInstance.__init__ = init
DBInstance.latest_restorable_time = property(lambda self: self.created)
RDSBackend.create_db_instance_read_replica = create_replica
# An import would leave a __pycache__ in the checkout.
runpy.run_path(str(Path(__file__).with_name("moto_services.py")))
main()
