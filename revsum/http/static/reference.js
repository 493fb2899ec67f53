// Requests go with the sign-in's cookie alone. A token typed here would outlive signing out.
const withoutAuthorize = () => ({
  components: { AuthorizeBtnContainer: () => null, authorizeOperationBtn: () => null },
});

const reference = SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#reference",
  // The default sends the schema's address to a validator on the internet.
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  plugins: [withoutAuthorize],
  // The curl command that is shown has a place for the token, and the request that is sent has none.
  onComplete: () => reference.preauthorizeApiKey("token", "YOUR_TOKEN"),
  showMutatedRequest: false,
  requestInterceptor: (request) => {
    const { Authorization, ...headers } = request.headers;
    return { ...request, headers };
  },
});
