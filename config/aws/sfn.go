package aws

import "github.com/terrakind/terrakind/config"

var sfn = []config.Resource{
	{
		// AWS answers a create with the state machine that has the same name and definition.
		Name:         "aws_sfn_state_machine",
		ExternalName: namedInARN("states", "stateMachine:"),
		Example:      `definition: '{"StartAt": "Done", "States": {"Done": {"Type": "Succeed"}}}'`,
	},
}
