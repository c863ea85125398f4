<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>heddle</groupId>
    <artifactId>heddle-plugins</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>heddle-gradle-plugin</artifactId>
  <description>Checks every schedule of a Gradle project's tests</description>

  <dependencies>
    <!-- Gradle publishes no API on Maven Central, and a release must not need Gradle. -->
    <dependency>
      <groupId>dev.gradleplugins</groupId>
      <artifactId>gradle-api</artifactId>
      <version>7.6</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.codehaus.groovy</groupId>
      <artifactId>groovy</artifactId>
      <version>3.0.13</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${build-tools}</directory>
        <includes>
          <include>module.gradle</include>
        </includes>
        <targetPath>heddle/gradle</targetPath>
      </resource>
    </resources>
  </build>
</project>
