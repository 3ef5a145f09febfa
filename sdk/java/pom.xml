<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.boostyard</groupId>
    <artifactId>boostyard-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>boostyard-sdk</artifactId>
  <description>The Java client</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-openapi</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
