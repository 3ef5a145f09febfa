<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.boostyard</groupId>
    <artifactId>boostyard-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>boostyard-worker-agent</artifactId>
  <description>The agent, and the node process that it starts</description>

  <dependencies>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-tabular</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-collective</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-cuda</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-openapi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-agent-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-blob-store</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.boostyard</groupId>
      <artifactId>boostyard-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/jvm</directory>
        <targetPath>dev/boostyard/agent</targetPath>
      </resource>
      <resource>
        <directory>src/main/python</directory>
        <targetPath>dev/boostyard/agent/code</targetPath>
        <includes>
          <include>*.py</include>
        </includes>
      </resource>
      <!-- What `import boostyard` gives a function where the SDK is not installed. -->
      <resource>
        <directory>../sdk/python/src/boostyard</directory>
        <targetPath>dev/boostyard/agent/code</targetPath>
        <includes>
          <include>_reporting.py</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
