"""Adds to moto the calls and fields without which the provider cannot manage a common kind. run_moto.py runs it."""

import json
from urllib.parse import unquote

from moto.apigateway.exceptions import NotFoundException
from moto.apigateway.models import APIGatewayBackend
from moto.apigatewayv2.models import DomainName
from moto.cloudfront import responses as cloudfront
from moto.cloudfront.models import Origin
from moto.cognitoidp.responses import CognitoIdpResponse
from moto.core.exceptions import JsonRESTError
from moto.efs.responses import EFSResponse
from moto.kafka.models import KafkaBackend
from moto.kafka.responses import KafkaResponse
from moto.redshift.models import Cluster as RedshiftCluster
from moto.stepfunctions.responses import StepFunctionResponse


def method_of(cls):
    def add(function):
        setattr(cls, function.__name__, function)

    return add


def not_found(error):
    error.code = 404
    return error


# API Gateway. moto answers for a missing integration with an empty one, and gives a domain no status.


@method_of(APIGatewayBackend)
def get_integration(self, *args, original=APIGatewayBackend.get_integration):
    if integration := original(self, *args):
        return integration
    raise not_found(NotFoundException("Invalid Integration identifier specified"))


@method_of(DomainName)
def to_json(self, original=DomainName.to_json):
    configurations = [{**given, "domainNameStatus": "AVAILABLE"} for given in self.domain_name_configurations or []]
    return {**original(self), "domainNameConfigurations": configurations}


# CloudFront. moto forgets an origin's access control.


@method_of(Origin)
def __init__(self, origin, original=Origin.__init__):
    original(self, origin)
    self.access_control = origin.get("OriginAccessControlId") or ""


PATH = "<OriginPath>{{ origin.origin_path }}</OriginPath>"
for name, template in list(vars(cloudfront).items()):
    if name.endswith("_TEMPLATE"):
        setattr(cloudfront, name, template.replace(PATH, PATH + "<OriginAccessControlId>{{ origin.access_control }}</OriginAccessControlId>"))


# Cognito and EFS. moto cannot delete these.


@method_of(CognitoIdpResponse)
def delete_resource_server(self):
    pool, identifier = self._get_param("UserPoolId"), self._get_param("Identifier")
    self.backend.describe_resource_server(pool, identifier)
    del self.backend.user_pools[pool].resource_servers[identifier]
    return "{}"


@method_of(EFSResponse)
def delete_file_system_policy(self):
    self.efs_backend.put_file_system_policy(self._get_param("FileSystemId"), None, False)
    return "{}", {"Content-Type": "application/json"}


# MSK. moto leaves a cluster creating for ever, invents a configuration for it, lists without filters or details,
# and knows neither its brokers nor that one is missing.


def cluster_of(backend, arn):
    if arn not in backend.clusters:
        raise not_found(JsonRESTError("NotFoundException", "The requested resource doesn't exist."))
    return backend.clusters[arn]


def describing(original):
    def describe(self, cluster_arn):
        cluster = cluster_of(self, cluster_arn)
        info = original(self, cluster_arn)
        cluster.state = "ACTIVE"
        if not cluster.configuration_info:
            info.get("provisioned", info)["currentBrokerSoftwareInfo"] = {"kafkaVersion": cluster.kafka_version}
        return {**info, "creationTime": info["creationTime"] + "Z"}

    return describe


KafkaBackend.describe_cluster = describing(KafkaBackend.describe_cluster)
KafkaBackend.describe_cluster_v2 = describing(KafkaBackend.describe_cluster_v2)


@method_of(KafkaBackend)
def list_clusters_v2(self, cluster_type_filter=None, **_):
    return [self.describe_cluster_v2(arn) for arn, cluster in self.clusters.items() if cluster_type_filter in (None, "ALL", cluster.cluster_type)], None


@method_of(KafkaBackend)
def list_clusters(self, **_):
    return [self.describe_cluster(arn) for arn, cluster in self.clusters.items() if cluster.cluster_type == "PROVISIONED"]


@method_of(KafkaResponse)
def _get_action(self, original=KafkaResponse._get_action):
    return "GetBootstrapBrokers" if self.path.endswith("/bootstrap-brokers") else original(self)


@method_of(KafkaResponse)
def get_bootstrap_brokers(self):
    arn = unquote(self.path.split("/clusters/")[-1]).removesuffix("/bootstrap-brokers")
    cluster = cluster_of(self.kafka_backend, arn)
    host = f"{cluster.cluster_name}.kafka.sandbox.invalid"
    if cluster.cluster_type == "SERVERLESS":
        return json.dumps({"bootstrapBrokerStringSaslIam": f"boot.{host}:9098"})
    return json.dumps({"bootstrapBrokerStringTls": ",".join(f"b-{n + 1}.{host}:9094" for n in range(cluster.number_of_broker_nodes))})


# Redshift. The provider refuses a cluster without these.

RedshiftCluster.availability_zone_relocation_status = "disabled"
RedshiftCluster.cluster_availability_status = "Available"
RedshiftCluster.multi_az = "Disabled"


# Step Functions. Each plan has the definition checked, and each read lists the versions.


@method_of(StepFunctionResponse)
def validate_state_machine_definition(self):
    try:
        definition = json.loads(self._get_param("definition"))
        valid = definition["StartAt"] in definition["States"]
    except (ValueError, KeyError, TypeError):
        valid = False
    problem = {"severity": "ERROR", "code": "SCHEMA_VALIDATION_FAILED", "message": "StartAt must name one of the States."}
    return json.dumps({"result": "OK" if valid else "FAIL", "diagnostics": [] if valid else [problem]})


@method_of(StepFunctionResponse)
def list_state_machine_versions(self):
    self.stepfunction_backend.describe_state_machine(self._get_param("stateMachineArn"))
    return json.dumps({"stateMachineVersions": []})
