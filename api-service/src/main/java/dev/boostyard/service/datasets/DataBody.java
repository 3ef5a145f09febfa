package dev.boostyard.service.datasets;

import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.media.SchemaProperty;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.http.MediaType;

/** Documents a route whose body {@link Uploads} receives. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@RequestBody(
    description = "one file's bytes, or a form of files, each named by its path below their folder",
    content = {
      @Content(
          mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE,
          schema = @Schema(type = "string", format = "binary")),
      @Content(
          mediaType = MediaType.MULTIPART_FORM_DATA_VALUE,
          schemaProperties =
              @SchemaProperty(
                  name = "file",
                  array = @ArraySchema(schema = @Schema(type = "string", format = "binary"))))
    })
public @interface DataBody {}
