SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#reference",
  // The default sends the schema's address to a validator on the internet.
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
});
