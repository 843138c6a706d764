package protocol

// Regular expressions, valid in Go and in JavaScript, for the whole name of a parameter, a field or a hidden input.
// Letter case is ignored.
const (
	// CredentialName says that the value is a credential.
	CredentialName = `[\w.\[\]-]*(?:token|password|passwd|passphrase|passcode|secret|signature|credentials?|jwt|[cx]srf|(?:api|access|private|secret)[_-]?key|sess(?:ion)?[_-]?id|authorization|card[_-]?number|saml(?:response|art))\]?|pwd?|pass|otp|totp|cv[cv]`
	// PossibleCredentialName is also given to harmless values, such as a country's code.
	PossibleCredentialName = `key|sig|auth|code|sid|session|ticket`
)
